note: 'Reference rows reversed: the label/position mix-up picks a wrong cutoff.'
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
    a.wav,20,21
    a.wav,30,31
    a.wav,40,41
    a.wav,50,51
    a.wav,60,61
    a.wav,70,71
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,70,71,POS
    a.wav,60,61,POS
    a.wav,50,51,POS
    a.wav,40,41,POS
    a.wav,30,31,POS
    a.wav,20,21,POS
    a.wav,10,11,POS
    a.wav,5,5.5,POS
    a.wav,4,4.5,POS
    a.wav,3,3.5,POS
    a.wav,2,2.5,POS
    a.wav,1,1.5,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 4, FP: 3, FN: 0, precision: 0.5714285714285714, recall: 1.0, f-measure: 0.7272727272727273}
  per_subset:
    A: {TP: 4, FP: 3, FN: 0, precision: 0.5714285714285714, recall: 1.0, f-measure: 0.7272727272727273}
  overall: {precision: 0.5714285714285714, recall: 1.0, fmeasure (percentage): 72.727}
