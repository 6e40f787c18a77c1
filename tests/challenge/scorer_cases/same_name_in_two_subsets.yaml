note: 'Same file, same content, in two subsets (as PB and PB24 in 2024): counted in both.'
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
    a.wav,20,21
    b.wav,10,11
    b.wav,15,16
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,30,31,POS
  reference/B/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,30,31,POS
  reference/B/b.csv: |
    Audiofilename,Starttime,Endtime,Q
    b.wav,1,1.5,POS
    b.wav,2,2.5,POS
    b.wav,3,3.5,POS
    b.wav,4,4.5,POS
    b.wav,5,5.5,POS
    b.wav,10,11,POS
    b.wav,20,21,POS
    b.wav,30,31,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 2, FP: 0, FN: 1, precision: 1.0, recall: 0.6666666666666666, f-measure: 0.8}
    b.wav: {TP: 1, FP: 1, FN: 2, precision: 0.5, recall: 0.3333333333333333, f-measure: 0.4}
  per_subset:
    A: {TP: 2, FP: 0, FN: 1, precision: 1.0, recall: 0.6666666666666666, f-measure: 0.8}
    B: {TP: 3, FP: 1, FN: 3, precision: 0.75, recall: 0.5, f-measure: 0.6}
  overall: {precision: 0.8571428571428572, recall: 0.5714285714285714, fmeasure (percentage): 68.571}
